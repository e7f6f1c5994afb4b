"""The files that people write and read: framings, decision records, plans, profiles and exports."""
