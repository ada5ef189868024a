"""The review site, where the unit of work is the mistake, not the student."""
