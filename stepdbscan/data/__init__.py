"""Where points come from: tables, arrays, seeded shapes and scene files."""
