-- Creates the login that ShopKB serves with, or sets its password. Run it with psql, as a superuser.
\set ON_ERROR_STOP on
\getenv password APP_DATABASE_PASSWORD
SELECT 'CREATE ROLE shopkb' WHERE to_regrole('shopkb') IS NULL \gexec
ALTER ROLE shopkb LOGIN NOSUPERUSER NOBYPASSRLS PASSWORD :'password';
