// A studio's own car physics, for the race baker to tune a driver on. It needs nothing of Ovenbird:
// docs/simulator-protocol.md has the messages.
//
// The van is unlike the reference car on purpose: rear drive, soft tyres with a quarter less grip, a high
// centre of mass, a fixed brake balance, and a steering rack and pedals that lag.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>

namespace {

constexpr double kGravity = 9.81;
constexpr double kMass = 1700;
constexpr double kInertia = 3400;
constexpr double kToFront = 1.3;
constexpr double kToRear = 1.6;
constexpr double kMassHeight = 0.5;
constexpr double kFrontFriction = 0.92;
constexpr double kRearFriction = 1.1;
constexpr double kPower = 170'000;
constexpr double kFullLock = 0.55;
constexpr double kFrontBrakes = 0.75;
constexpr int kSubsteps = 4;

struct Van {
    double x = 0, y = 0, heading = 0, vx = 0, vy = 0, yaw_rate = 0;
    double wheel = 0, pedal = 0, surge = 0;

    void step(double steer, double wanted_pedal, double grip, double seconds) {
        wheel += (steer * kFullLock - wheel) * seconds / 0.06;
        pedal += (wanted_pedal - pedal) * seconds / 0.08;
        const double forward = vx * std::cos(heading) + vy * std::sin(heading);
        const double sideways = vy * std::cos(heading) - vx * std::sin(heading);
        const double rolling = std::max(std::abs(forward), 3.0);
        const double front_load = kMass * (kGravity * kToRear - surge * kMassHeight) / (kToFront + kToRear);
        const double front_grip = grip * kFrontFriction * front_load;
        const double rear_grip = grip * kRearFriction * (kMass * kGravity - front_load);

        const double brakes = std::max(0.0, -pedal) * kMass * 8.5 * std::clamp(forward, -1.0, 1.0);
        const double engine = std::max(0.0, pedal) * std::min(kMass * 4.5, kPower / rolling);
        const double front_push = std::clamp(-brakes * kFrontBrakes, -0.95 * front_grip, 0.95 * front_grip);
        const double rear_push =
            std::clamp(engine - brakes * (1 - kFrontBrakes), -0.95 * rear_grip, 0.95 * rear_grip);
        // Pacejka's formula, within what the pedals leave of the friction circle.
        const auto tyre = [](double slip, double stiffness, double most, double push) {
            return -std::sqrt(most * most - push * push) * std::sin(1.4 * std::atan(stiffness * slip));
        };
        const double front =
            tyre((sideways + kToFront * yaw_rate - wheel * forward) / rolling, 11, front_grip, front_push);
        const double rear = tyre((sideways - kToRear * yaw_rate) / rolling, 15, rear_grip, rear_push);

        const double front_side = front * std::cos(wheel) + front_push * std::sin(wheel);
        const double along = (front_push * std::cos(wheel) - front * std::sin(wheel) + rear_push -
                              1.1 * forward * std::abs(forward)) /
                             kMass;
        const double across = (front_side + rear) / kMass;
        surge += (along - surge) * seconds / 0.2;
        vx += (along * std::cos(heading) - across * std::sin(heading)) * seconds;
        vy += (along * std::sin(heading) + across * std::cos(heading)) * seconds;
        yaw_rate += (front_side * kToFront - rear * kToRear) / kInertia * seconds;
        heading += yaw_rate * seconds;
        x += vx * seconds;
        y += vy * seconds;
    }
};

}  // namespace

int main() {
    std::ios::sync_with_stdio(false);
    Van van;
    for (std::string line; std::getline(std::cin, line);) {
        const nlohmann::json message = nlohmann::json::parse(line);
        const auto number = [&](const char* key) { return message.at(key).get<double>(); };
        if (message.at("type") == "hello") {
            std::cout << R"({"type": "hello", "protocol": 1})" << std::endl;
            continue;
        }
        if (message.at("type") == "place") {
            van = {number("x"),  number("y"),  number("heading"),
                   number("vx"), number("vy"), number("yaw_rate")};
        } else {
            for (int step = 0; step < kSubsteps; ++step)
                van.step(number("steer"), number("throttle") - number("brake"), number("grip"),
                         number("seconds") / kSubsteps);
        }
        std::cout << nlohmann::json{{"type", "state"},         {"x", van.x},   {"y", van.y},
                                    {"heading", van.heading},  {"vx", van.vx}, {"vy", van.vy},
                                    {"yaw_rate", van.yaw_rate}}
                  << std::endl;
    }
}
