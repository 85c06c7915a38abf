"""The data folder, the embedded PostgreSQL and the processes behind `shopkb up`.

It may import every app. The settings import `home`, so that module must not need Django.
"""
