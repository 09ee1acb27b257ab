from .tables.lookup import load_tables
