// The sound kind through the real program.
#include <fmt/format.h>
#include <sndfile.h>

#include "tests/support/acoustics.h"
#include "tests/support/support.h"

namespace ovenbird::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr int kWav = SF_FORMAT_WAV | SF_FORMAT_PCM_16;
constexpr std::array<std::pair<const char*, int>, 3> kFormats{{{"a.wav", kWav},
                                                               {"a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_24},
                                                               {"a.ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS}}};

class SoundCommand : public testing::Test {
protected:
    std::string at(const std::string& name) const { return (folder / name).string(); }

    std::string write_clip(const std::string& name, const Signal& samples, int rate = 48'000,
                           int format = kWav, int channels = 1) {
        SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
        SNDFILE* file = sf_open(at(name).c_str(), SFM_WRITE, &info);
        EXPECT_EQ(sf_write_float(file, samples.data(), std::ssize(samples)), std::ssize(samples));
        sf_close(file);
        return at(name);
    }

    /// A source called "bee", on the left unless `keys` says otherwise.
    std::string write_source(const std::string& members,
                             const std::string& keys = R"({"time": 0, "position": [-1, 0, 0]})") {
        folder.write(
            "a.sound.json",
            fmt::format(R"({{"version": 1, "sources": [{{"id": "bee", {} "keys": [{}]}}]}})", members, keys));
        return at("a.sound.json");
    }

    Stereo render(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {"sound", "render", "-o", at("out.wav")});
        last = run_ovenbird(arguments);
        EXPECT_EQ(last.status, 0) << last.err;
        SNDFILE* file = sf_open(at("out.wav").c_str(), SFM_READ, &(rendered = {}));
        Signal samples(std::size_t(rendered.frames) * 2);
        sf_read_float(file, samples.data(), std::ssize(samples));
        sf_close(file);
        EXPECT_EQ(rendered.channels, 2);
        return split(samples);
    }

    static std::string refusal(const std::vector<std::string>& arguments, int status = 1) {
        const Outcome outcome = run_ovenbird(arguments);
        EXPECT_EQ(outcome.status, status) << outcome.err;
        return outcome.err;
    }

    TempFolder folder;
    Outcome last;
    SF_INFO rendered{};
};

TEST_F(SoundCommand, RendersACsvPathAtTheAudiosRate) {
    folder.write("left.csv", "t,x,y,z\n0,-1,0,0\n");
    Signal impulse(100);
    impulse[0] = 0.5;
    const Stereo full = render({at("left.csv"), "--audio", write_clip("click.wav", impulse, 44'100)});
    EXPECT_EQ(rendered.samplerate, 44'100);
    EXPECT_EQ(rendered.format, kWav);
    EXPECT_NEAR(time_difference(full, 44'100), 698, 20);
    EXPECT_NEAR(decibels(full[0]) - decibels(full[1]), 11.8, 0.3);

    const Stereo bands = render({at("left.csv"), "--audio", write_clip("click.wav", impulse, 96'000),
                                 "--mode", "bands", "--bits", "32", "--hrtf", sofa::kemar_file().string()});
    EXPECT_EQ(rendered.samplerate, 96'000);
    EXPECT_EQ(rendered.format, SF_FORMAT_WAV | SF_FORMAT_FLOAT);
    EXPECT_NEAR(time_difference(bands, 96'000), 698, 20);
}

TEST_F(SoundCommand, ASourceAndItsAssetSoundTheSameAndBakesRepeat) {
    write_clip("a.wav", noise(4'410, 1), 44'100);
    const std::string source =
        write_source(R"("clip": "a.wav", "loop_clip": true, "doppler": true,)",
                     R"({"time": 0, "position": [-2, 0, -1]}, {"time": 0.5, "position": [2, 0, -1]})");
    const json::Value report =
        run_ovenbird({"bake", source, "-o", at("a.obsound"), "--json", "--depfile", at("a.d")}).json();
    EXPECT_EQ(*report.find("kind"), "sound");
    EXPECT_EQ(*report.find("length"), 0.5);
    EXPECT_THAT(*report.find("credit")->get<std::string>(), HasSubstr("Gardner"));
    EXPECT_THAT(read_text(at("a.d")), AllOf(HasSubstr("a.wav"), HasSubstr(".sofa")));
    run_ovenbird({"bake", source, "-o", at("b.obsound"), "--threads", "1"});
    EXPECT_TRUE(read_text(at("a.obsound")) == read_text(at("b.obsound")));

    const Stereo baked = render({at("a.obsound")});
    EXPECT_TRUE(render({source}) == baked);
    EXPECT_NEAR(double(rendered.frames) / 48'000, 0.5, 0.03);
    EXPECT_EQ(baked[0].back(), 0);
    EXPECT_FALSE(render({at("a.obsound"), "--mode", "bands"}) == baked);

    const Stereo other =
        render({at("a.obsound"), "--audio", write_clip("tone.wav", tone(1000, 0.1, 32'000), 32'000)});
    EXPECT_EQ(rendered.samplerate, 32'000);
    EXPECT_GT(level_at(other[0], 1000 * 343 / (343 - 7.0), 32'000), level_at(other[0], 1000, 32'000) + 10);
}

TEST_F(SoundCommand, PathsAloneBakeSmallAndGoOutToCsvAndBack) {
    const std::string source =
        write_source(R"("clip": "absent.wav",)",
                     R"({"time": 0, "position": [0, 0, 0]}, {"time": 1, "position": [2, 0, -1]})");
    ASSERT_EQ(run_ovenbird({"bake", source, "-o", at("a.obsound"), "--set", "paths_only=true"}).status, 0);
    const Bytes bytes = to_bytes(read_text(at("a.obsound")));
    EXPECT_LT(bytes.size(), 500U);
    EXPECT_FALSE(sound::Asset::open(bytes)->head());
    EXPECT_EQ(sound::Asset::open(bytes)->find_source("bee")->path.sample(0.5).velocity, (Vec3{2, 0, -1}));

    ASSERT_EQ(run_ovenbird({"export", at("a.obsound"), "-o", at("a.csv"), "--set", "rate=2"}).status, 0);
    std::string table = read_text(at("a.csv"));
    std::erase(table, '\r');
    EXPECT_EQ(table, "t,x,y,z\n0,0,0,0\n0.5,1,0,-0.5\n1,2,0,-1\n");
    EXPECT_EQ(*run_ovenbird({"sound", "import", at("a.csv"), "-o", at("b.sound.json"), "--json"})
                   .json()
                   .find("keys"),
              2);
    EXPECT_THAT(refusal({"sound", "import", at("a.csv"), "-o", at("b.sound.json")}), HasSubstr("exists"));
    EXPECT_THAT(refusal({"export", at("a.obsound"), "-o", at("a.csv"), "--set", "source=be"}, 2),
                HasSubstr("did you mean \"bee\""));
    EXPECT_THAT(refusal({"sound", "render", at("a.obsound"), "-o", at("a.wav")}), HasSubstr("--audio"));
}

TEST_F(SoundCommand, APictureShowsPathsFromAboveAndKeepsNamesAsText) {
    folder.write("a.sound.json",
                 R"({"version": 1, "settings": {"paths_only": true}, "listener": {"facing": 90}, "sources": [
        {"id": "<b>&", "space": "listener", "keys": [{"time": 0, "position": [0, 0, -1]}]}]})");
    run_ovenbird({"bake", at("a.sound.json"), "-o", at("a.obsound")});
    ASSERT_EQ(run_ovenbird({"export", at("a.obsound"), "-o", at("a.svg")}).status, 0);
    // The listener faces west, and so the source is at the left edge.
    EXPECT_THAT(read_text(at("a.svg")), AllOf(HasSubstr("rotate(-90.0)"), HasSubstr("translate(70.0 400.0)"),
                                              HasSubstr(">&lt;b&gt;&amp;<")));
}

TEST_F(SoundCommand, ReadsEachClipFormatAndRefusesItCutShort) {
    for (const auto& [name, format] : kFormats) {
        SCOPED_TRACE(name);
        const std::string whole = read_text(write_clip(name, tone(440, 2, 22'050), 22'050, format));
        Diagnostics diagnostics;
        const audio::Audio clip = audio::read(to_bytes(whole), name, diagnostics).value();
        EXPECT_EQ(clip.seconds(), 2);
        EXPECT_NEAR(level_at(clip.samples, 440, clip.rate), 20 * std::log10(0.25 * 22'050), 0.3);
        for (const std::size_t size : {std::size_t{0}, std::size_t{20}, whole.size() / 2, whole.size() - 9}) {
            diagnostics = {};
            EXPECT_FALSE(audio::read(to_bytes(whole.substr(0, size)), name, diagnostics)) << size;
            EXPECT_THAT(printed(diagnostics), AllOf(HasSubstr(name), HasSubstr("cut short")));
        }
    }
}

TEST_F(SoundCommand, BadInputIsNamedAndLeavesTheOutputAlone) {
    folder.write("a.obsound", "earlier");
    const std::string source = write_source(R"("clip": "a.wav",)");
    const std::vector<std::string> bake{"bake", source, "-o", at("a.obsound")};
    EXPECT_THAT(refusal(bake), AllOf(HasSubstr("a.sound.json:1:"), HasSubstr("\"a.wav\"")));
    folder.write("a.wav", read_text(write_clip("a.wav", noise(9'000, 1))).substr(0, 5'000));
    EXPECT_THAT(refusal(bake), HasSubstr("\"a.wav\": the clip is cut short"));
    EXPECT_EQ(read_text(at("a.obsound")), "earlier");

    write_clip("a.wav", noise(9'000, 1));
    EXPECT_THAT(refusal({"check", source, "--set", "hrtf=" + at("a.wav")}),
                HasSubstr("a.wav: error: this is no SOFA file"));
    folder.write("cut.sofa", read_text(sofa::kemar_file()).substr(0, 500'000));
    EXPECT_THAT(refusal({"sound", "render", source, "-o", at("o.wav"), "--hrtf", at("cut.sofa")}),
                HasSubstr("cut.sofa: error"));
    EXPECT_THAT(refusal({"check", source, "--set", "tap=32"}, 2), HasSubstr("did you mean \"taps\""));
    EXPECT_THAT(refusal({"sound", "render", source, "-o", at("o.wav"), "--mode", "cheap"}, 2),
                HasSubstr("full or bands"));
    EXPECT_THAT(refusal({"sound", "render", at("p.csv"), "-o", at("o.wav")}, 2), HasSubstr("--audio"));
    refusal({"sound", "render", source, "-o", at("a.wav")}, 2);
    EXPECT_FALSE(std::filesystem::exists(at("o.wav")));
}

TEST_F(SoundCommand, AStereoClipIsMixedDownWithANote) {
    Signal both;
    for (const float sample : tone(1000, 0.1, 48'000)) both.insert(both.end(), {sample, 0});
    write_clip("a.wav", both, 48'000, kWav, 2);
    const Stereo mixed = render({write_source(R"("clip": "a.wav",)")});
    EXPECT_THAT(last.err,
                AllOf(HasSubstr("note"), HasSubstr("\"a.wav\": the clip is stereo, and was mixed down")));
    write_clip("a.wav", tone(1000, 0.1, 48'000));
    EXPECT_NEAR(decibels(render({at("a.sound.json")})[0]), decibels(mixed[0]) + 6.02, 0.01);
    EXPECT_EQ(last.err, "");
}

TEST_F(SoundCommand, WarnsOfClippingAndOfASourceFasterThanSound) {
    write_clip("a.wav", tone(2'500, 0.1, 48'000, 0.9F));
    const Outcome loud = run_ovenbird({"check", write_source(R"("clip": "a.wav",)")});
    EXPECT_EQ(loud.status, 0);
    ASSERT_THAT(loud.err, AllOf(HasSubstr("sound.clipping"), HasSubstr("\"bee\" is loudest")));
    // The advice is enough, and no more than is needed.
    const std::string advice = loud.err.substr(loud.err.find("gain by ") + 8);
    const Stereo lowered =
        render({at("a.sound.json"), "--set", "gain=-" + advice.substr(0, advice.find(' '))});
    EXPECT_EQ(last.err, "");
    EXPECT_GT(std::max(std::ranges::max(lowered[0]), -std::ranges::min(lowered[0])), 0.98F);
    // Past full scale the file clips, and does not wrap round.
    const Signal clipped = render({at("a.sound.json")})[0];
    EXPECT_THAT(last.err, HasSubstr("sound.clipping"));
    EXPECT_GT(std::ranges::count(clipped, -1.0F), 1'000);

    const auto check_speed = [&](int metres, const char* segment) {
        return run_ovenbird({"check", write_source("", fmt::format(R"({{"time": 0, "position": [0, 0, 0]}},
            {{"time": 1, "position": [0, 0, 0], "segment": "{}"}}, {{"time": 2, "position": [{}, 0, 0]}})",
                                                                   segment, metres))})
            .err;
    };
    EXPECT_THAT(check_speed(350, "straight"),
                AllOf(HasSubstr("a.sound.json:2:"), HasSubstr("faster than sound after key 2")));
    EXPECT_EQ(check_speed(340, "straight"), "");
    EXPECT_EQ(check_speed(350, "jump"), "");
}

}  // namespace
}  // namespace ovenbird::test
