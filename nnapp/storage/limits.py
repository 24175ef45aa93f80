"""The most that the app will read. Each is checked before memory is set aside for it."""

FILE_BYTES = 4_000_000_000  # a data set, as it lies on disk
UNPACKED_BYTES = 2_000_000_000  # the arrays in a data set
NETWORK_FILE_BYTES = 500_000_000
NETWORK_UNPACKED_BYTES = 170_000_000  # room for the most weights allowed, in float64
DRAWINGS_FILE_BYTES = 200_000_000
FILES_IN_A_ZIP = 300_000
ROWS = 2_000_000
IMAGE_SIDE = 64  # of a data set's images
POINTS_IN_A_DRAWING = 200_000
PICTURE_PIXELS = 250_000_000  # the largest phone cameras take 200 megapixels
PICTURE_PAGES = 1_000
PICTURE_METADATA_BYTES = 64_000_000


POINTS = 5_000  # in the playground
POINTS_FILE_BYTES = 5_000_000
LESSON_FILE_BYTES = 200_000
