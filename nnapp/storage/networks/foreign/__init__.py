"""Other people's networks.

A reader for each format yields what is `Found` in a file. `chaining` puts bare arrays in order,
`assembling` turns steps into our layers, and `guessing` settles what the file does not state.
"""
