import os

from django.core.wsgi import get_wsgi_application

from goldsmith.tuning import tune_process

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "goldsmith.settings")
tune_process()
application = get_wsgi_application()
