"""``lsqcert methods`` and ``lsqcert subjects``."""

import click


@click.command()
@click.argument("name", required=False)
def methods(name: str | None) -> None:
    """List the methods, or show one with its options and laws."""
    from ..properties import all_methods, method_named

    if name is None:
        for method in all_methods().values():
            click.echo(f"{method.name:<14}{method.usage(method.options()):<22}{method.summary}")
        return
    method = method_named(name)
    click.echo(f"{method.name}  {method.usage(method.options())}\n  {method.summary}")
    click.echo(f"Options: {', '.join([*method.accepts, 'dtype'])}")
    click.echo(f"Stability: {', '.join(method.stabilities)}\nLaws:")
    for law in method.laws:
        statement = law.statement.partition("\n")[0].replace("``", "")
        click.echo(f"  {law.claims.__name__:<24}{statement}")


@click.command()
def subjects() -> None:
    """List the built-in subjects. A library's name alone means all of its own."""
    from ..subjects.adapters import SOLVERS

    for solver in SOLVERS.values():
        click.echo(f"{solver.name:<28}{', '.join(use.method for use in solver.uses)}")
