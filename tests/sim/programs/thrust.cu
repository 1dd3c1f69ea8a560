// Thrust's device-wide algorithms, whose blocks wait for one another.
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "sim.h"

int main() {
    thrust::host_vector<long long> host(50000);
    for (size_t i = 0; i < host.size(); i++) host[i] = sim::random(i) % 100000;
    thrust::device_vector<long long> device = host;
    CHECK_EQ(thrust::reduce(device.begin(), device.end()), std::accumulate(host.begin(), host.end(), 0ll));
    thrust::sort(device.begin(), device.end());
    thrust::inclusive_scan(device.begin(), device.end(), device.begin());
    std::sort(host.begin(), host.end());
    std::partial_sum(host.begin(), host.end(), host.begin());
    CHECK(thrust::host_vector<long long>(device) == host);
}
