"""The debate: blind positions, challenges, common ground, a synthesis and a record."""
