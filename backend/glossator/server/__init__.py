"""The web application: Label Studio's protocol, and the credentials that every route needs."""
