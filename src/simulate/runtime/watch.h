// Decides that a program hangs: the host waits, all that runs repeats itself, and memory does not change.
#pragma once

namespace sim::watch {

// A thread that works for the device, for as long as this lives.
class Worker {
  public:
    Worker();
    ~Worker();
    Worker(const Worker&) = delete;
    // Told whether this one only repeats itself, it says whether the program hangs.
    bool hangs(bool repeats);

  private:
    bool stuck = false;
};

// A thread of the program that waits for the device, for as long as this lives.
struct Waiter {
    Waiter();
    ~Waiter();
    Waiter(const Waiter&) = delete;
};

}  // namespace sim::watch
