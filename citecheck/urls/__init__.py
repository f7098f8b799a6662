"""Pure functions on URLs: normalisation, redaction and the address policy."""
