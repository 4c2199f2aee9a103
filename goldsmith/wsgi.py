import os
import sys

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "goldsmith.settings")
# A request gives up the interpreter at each query. By default, a busy thread would then keep it for 5 ms.
sys.setswitchinterval(0.0005)
application = get_wsgi_application()
