from itertools import count

from eidos.core.lazy import lazy


def test_a_value_is_worked_out_once_for_each_instance():
    numbers = count()

    class Ticket:
        @lazy
        def number(self):
            return next(numbers)

    first, second = Ticket(), Ticket()
    assert [second.number, first.number, second.number, first.number] == [0, 1, 0, 1]
