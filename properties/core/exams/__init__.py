"""The exams on which several families build."""
