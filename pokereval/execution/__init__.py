"""Execution of a job in chunks, on threads or an executor, with progress reports."""
