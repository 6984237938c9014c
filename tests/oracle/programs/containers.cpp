// The containers of libstdc++, and functions that have landing pads.
#include <algorithm>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "oracle_program.h"

namespace
{
struct Shape {
    virtual ~Shape() = default;
    virtual int area() const = 0;
};

struct Square : Shape {
    volatile int side = 3;
    int area() const override
    {
        return side * side;
    }
};

FRAME void sequences()
{
    std::vector<int> numbers;
    std::list<int> list;
    for (int i = 0; i < OPAQUE(20); i++)
        numbers.push_back(i * 7 % 11);
    std::sort(numbers.begin(), numbers.end());
    list.assign(numbers.begin(), numbers.begin() + 4);
    list.reverse();
    KEEP(+list.front());
}

FRAME void associations()
{
    std::map<std::string, int> ordered;
    std::unordered_map<int, int> hashed;
    std::string key = "a key too long to fit in the object";
    for (int i = 0; i < OPAQUE(6); i++) {
        key += static_cast<char>('z' - i * 5 % 7);
        key[0] = key.back();
        ordered[key] = i;
        hashed[i * 31] = i;
    }
    ordered.erase(ordered.begin());
    KEEP(ordered.size() + hashed.count(31) + key.find("fit"));
}

FRAME void objects()
{
    std::unique_ptr<Shape> shape = std::make_unique<Square>();
    std::function<int(int)> scaled = [&shape](int by) { return shape->area() * by; };
    KEEP(scaled(2));
}
} // namespace

FRAME int main()
{
    sequences();
    associations();
    objects();
    oracle_end();
}
