"""Results as plain versioned data on the Doc, and the views of it."""
