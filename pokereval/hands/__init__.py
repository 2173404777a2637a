"""Strengths, categories, classes and indices of hands, one at a time or in batches."""
