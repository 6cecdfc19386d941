def exercise(function):
    """Mark a function as one to be handed in."""
    function.is_exercise = True
    return function
