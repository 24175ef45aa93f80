"""From strokes or pictures to separate marks, to the network's input, to a reading."""
