"""The CRF: trained by CRFsuite, compiled into tables, served by a kernel."""
