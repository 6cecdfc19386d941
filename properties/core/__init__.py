"""What all methods share: problems, their exams and budgets, and the form of a law."""
