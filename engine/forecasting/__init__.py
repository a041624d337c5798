"""Forecasting a series one and many steps ahead (the book’s section 8.1)."""
