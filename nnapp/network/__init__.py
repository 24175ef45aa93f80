"""The mathematics of a network: layers, costs, backpropagation and optimisers."""
