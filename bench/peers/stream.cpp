#include "peers/huge_vector.hpp"
#include "peers/peer.hpp"
#include "peers/sharer.hpp"

namespace bench {
namespace {

class Stream final : public Peer {
public:
    explicit Stream(std::size_t nodes)
        : inputs_((nodes + lanes - 1) / lanes), outputs_(inputs_.size()) {}

    void set_threads(std::size_t threads) override { sharer_.set_threads(threads); }
    void set_root_translations(const std::vector<Vector>& /*translations*/) override {}
    void set_rotations(const std::vector<Rotation>& /*rotations*/) override {}

    void update() override {
        sharer_.share_out(0, inputs_.size(), 4096 / lanes,
                          [this](std::size_t begin, std::size_t end) {
                              pass(inputs_.data() + begin, outputs_.data() + begin, end - begin);
                          });
    }

    std::optional<Matrix> world(std::uint32_t /*node*/) const override { return std::nullopt; }

private:
    static constexpr std::size_t lanes = 16;
    using Input = std::array<std::uint32_t, 11 * lanes>;
    using Output = std::array<std::uint32_t, 12 * lanes>;

    // The additions keep the compiler from making this a call of memcpy.
    static void pass(const Input* __restrict inputs, Output* __restrict outputs,
                     std::size_t blocks) {
        for (std::size_t block = 0; block < blocks; ++block) {
            for (std::size_t word = 0; word < 11 * lanes; ++word) {
                outputs[block][word] = inputs[block][word] + 1;
            }
            for (std::size_t word = 0; word < lanes; ++word) {
                outputs[block][11 * lanes + word] = inputs[block][word] + 2;
            }
        }
    }

    HugeVector<Input> inputs_;
    HugeVector<Output> outputs_;
    Sharer sharer_{1};
};

}  // namespace

std::unique_ptr<Peer> make_stream(std::size_t nodes) { return std::make_unique<Stream>(nodes); }

}  // namespace bench
