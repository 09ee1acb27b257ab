"""Results on the Doc: storage, records, resolved text and the page."""
