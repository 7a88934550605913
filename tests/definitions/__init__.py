"""Each method as the textbook defines it: slow, short and obviously right."""
