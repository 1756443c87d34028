"""What ops, types and attributes mean. Knows nothing of documents."""
