import gc
import weakref
from concurrent.futures import Future

from anima_desktop.ui.reader import Courier


def test_what_was_delivered_is_freed_without_a_collection(qtbot):
    courier, work, sizes = Courier(), Future(), []
    work.set_result(result := {"a page"})
    held = weakref.ref(result)
    gc.disable()
    try:
        courier.deliver(work, lambda page: sizes.append(len(page)))
        del work, result
        qtbot.waitUntil(lambda: sizes == [1] and held() is None, timeout=2000)
    finally:
        gc.enable()
