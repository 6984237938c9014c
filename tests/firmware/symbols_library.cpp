// Brings libc and libstdc++ into an image, with templates, lambdas and deep inlining of its own.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace plant
{
class Sensor
{
  public:
    explicit Sensor(const std::string &name) : name_(name)
    {
    }
    virtual ~Sensor() = default;
    virtual double read(int channel) const;

  private:
    std::string name_;
};

double Sensor::read(int channel) const
{
    if (channel < 0)
        throw std::out_of_range(name_);
    return std::strtod(name_.c_str(), nullptr) * channel;
}
} // namespace plant

namespace
{
__attribute__((noinline)) int show(const std::function<double(int)> &source, int channel)
{
    char text[40];
    return std::snprintf(text, sizeof text, "%d %g", channel, source(channel));
}
} // namespace

extern "C" int use_library(int count)
{
    std::map<std::string, std::vector<int>> readings;
    for (int i = 0; i < count; i++)
        readings[std::to_string(i % 3)].push_back(std::rand());
    int total = 0;
    for (auto &reading : readings) {
        auto &values = reading.second;
        std::sort(values.begin(), values.end(), [](int a, int b) { return a % 7 < b % 7; });
        plant::Sensor sensor(reading.first);
        total += show([&sensor](int channel) { return sensor.read(channel); }, values.front());
    }
    return total;
}
