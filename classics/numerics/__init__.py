"""Array work that knows no method. Read each function's first sentence, and skip its body."""
