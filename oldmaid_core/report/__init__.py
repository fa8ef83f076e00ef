"""Results for people to read: tables, rule sheets, stories and HTML."""
