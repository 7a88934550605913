"""Steps that are learned from a learning set, and the pipeline that chains them."""
