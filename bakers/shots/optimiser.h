// Adam in the eigenbases of a layer's gradient statistics: SOAP (Vyas and others, 2024).
#pragma once

#include "bakers/shots/network.h"

namespace ovenbird::shots {

class Optimiser {
public:
    explicit Optimiser(const Layer& layer);

    /// Steps count from 0. The gradient is used up.
    void step(Layer& layer, Floats& gradient, std::uint64_t step, double rate);

    /// All that a checkpoint must keep.
    std::vector<Floats*> state();

private:
    struct Side {
        std::size_t size;
        Floats statistics;
        Floats basis;  ///< An eigenvector in each column.
        Floats inverse;

        explicit Side(std::size_t count);
        void refresh();
    };

    void gather_statistics(const Floats& gradient);
    void into_bases(Floats& matrix);
    void out_of_bases(Floats& matrix);

    Side left_;
    Side right_;
    Floats momentum_;
    Floats variance_;
    Floats scratch_;
    Floats product_;
};

}  // namespace ovenbird::shots
