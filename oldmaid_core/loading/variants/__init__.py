"""From a variant's name or file to a `Variant`, and back."""
