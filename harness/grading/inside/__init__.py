"""What runs in a student's process. It needs only NumPy and Python 3.9, and knows no answer."""
