// The host compiler includes nothing unasked.
int main() {}
