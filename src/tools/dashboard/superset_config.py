"""A throw-away Superset, which shows synthetic data on loopback without a login."""

import os
import secrets

SECRET_KEY = secrets.token_hex()
SQLALCHEMY_DATABASE_URI = (
    f"sqlite:///{os.environ['SUPERSET_HOME']}/superset.db?check_same_thread=false&timeout=60"
)
PUBLIC_ROLE_LIKE = "Gamma"
WTF_CSRF_ENABLED = False
LOG_LEVEL = "ERROR"

FEATURE_FLAGS = {
    # The datasets are templates, which turn some filters into subqueries.
    "ENABLE_TEMPLATE_PROCESSING": True,
    # Otherwise a chart is drawn only once it is scrolled into view.
    "DASHBOARD_VIRTUALIZATION": False,
}

# The telemetry pixel is compiled into this version's pages, so the browser is told not to load it.
TALISMAN_ENABLED = True
TALISMAN_CONFIG = {
    "content_security_policy": {
        "default-src": ["'self'", "'unsafe-inline'", "'unsafe-eval'", "blob:", "data:"],
    },
    "force_https": False,
    "session_cookie_secure": False,
}
