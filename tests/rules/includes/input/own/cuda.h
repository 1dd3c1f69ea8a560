int own_version();
