int notes();
