from tests.crowd.conftest import market as market
from tests.crowd.conftest import no_waiting as no_waiting
from tests.pages.conftest import site as site
