"""What users read as `Doc._.coref` and `Token._.coref`."""
