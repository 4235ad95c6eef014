// A tour of the C API: opens each asset that is named, and does with it what a game would.
//
//     cc tour.c $(pkg-config --cflags --libs ovenbird) -o tour
//     ./tour keep.obnav door.obquest
#include <ovenbird/ovenbird.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct File {
    void* bytes;
    size_t size;
} File;

static ob_options options;
static const char* current_file = "";

static void check(ob_status status) {
    if (status == OB_OK) return;
    fprintf(stderr, "%s: %s\n", current_file, ob_describe(status));
    exit(1);
}

// A game would hand the lines and triangles to its renderer.
static void draw_shape(void* user, const ob_shape* shape) {
    if (shape->kind == OB_SHAPE_LABEL) printf("%s: drew %s\n", (const char*)user, shape->text);
}

// In this game every action takes two ticks.
static ob_outcome act(void* asset, const ob_behaviour_call* call) {
    if (call->phase != OB_PHASE_START) return OB_SUCCESS;
    printf("behaviour: starts %s\n", ob_behaviour_id(asset, OB_BEHAVIOUR_ACTIONS, call->action));
    return OB_RUNNING;
}

// Lets one agent of the first behaviour decide what to do.
static void tour_behaviour(File file) {
    ob_behaviour* asset;
    ob_population* population;
    uint32_t agent;
    check(ob_behaviour_open(file.bytes, file.size, &options, &asset));
    const ob_population_options setup = {.game = {.act = act, .user = asset}};
    check(ob_population_create(asset, &setup, &population));
    check(ob_population_add(population, 0, 0, &agent));
    for (int tick = 0; tick < 3; ++tick) ob_population_tick(population, 0.1f);
    ob_population_destroy(population);
    ob_behaviour_close(asset);
}

// Sends an agent from one place to the other, while someone who stays behind listens for it.
static void tour_crowd(const ob_nav* level, const ob_nav_overlay* overlay, const ob_nav_location* from,
                       const ob_nav_location* to) {
    const ob_crowd_options setup = {.overlay = overlay};
    const ob_crowd_agent_options walker = {.link_speed = 200};
    ob_crowd* crowd;
    ob_crowd_id agent;
    ob_crowd_agent_info info;
    check(ob_crowd_create(level, 0, &setup, &crowd));
    check(ob_crowd_add(crowd, from->position, &walker, &agent));
    check(ob_crowd_move_to(crowd, agent, to->position, NULL));
    check(ob_crowd_update(crowd, 1));
    check(ob_crowd_agent(crowd, agent, &info));

    ob_senses* senses;
    ob_senses_heard heard;
    check(ob_senses_create(level, 0, NULL, &senses));
    check(ob_senses_hear(senses, from, info.location.position, 1000, &heard));
    printf("senses: the steps are %s\n", heard.loudness > 0 ? "heard" : "not heard");
    ob_senses_destroy(senses);

    for (int step = 0; step < 600; ++step) check(ob_crowd_update(crowd, 0.1f));
    check(ob_crowd_agent(crowd, agent, &info));
    printf("crowd: %s\n", ob_crowd_state_name(info.state));
    ob_crowd_destroy(crowd);
}

// Opens every gate, and walks from the level's first node to its last.
static void tour_nav(File file) {
    ob_nav* level;
    ob_nav_overlay* overlay;
    ob_nav_query* query;
    check(ob_nav_open(file.bytes, file.size, &options, &level));
    check(ob_nav_overlay_create(level, &overlay));
    check(ob_nav_query_create(level, 0, 0, &query));
    for (uint32_t gate = 0; gate < ob_nav_count(level, OB_NAV_GATES); ++gate)
        check(ob_nav_overlay_set_gate_open(overlay, gate, true));

    const uint32_t nodes = ob_nav_count(level, OB_NAV_NODES);
    if (nodes > 0) {
        const ob_nav_path_options how = {.overlay = overlay};
        ob_nav_location from, to;
        ob_nav_point points[256];
        ob_nav_path path;
        check(ob_nav_node_location(level, 0, 0, &from));
        check(ob_nav_node_location(level, 0, nodes - 1, &to));
        check(ob_nav_query_find_path(query, &from, &to, &how, points, COUNT(points), &path));
        printf("nav: %s to %s is %.0f cm\n", ob_nav_id(level, OB_NAV_NODES, 0),
               ob_nav_id(level, OB_NAV_NODES, nodes - 1), path.length);
        if (path.status != OB_NAV_OFF_MESH) tour_crowd(level, overlay, &from, &to);
    }

    const ob_draw draw = {draw_shape, "nav"};
    check(ob_nav_draw(level, 0, overlay, 0, &draw));

    ob_nav_query_destroy(query);
    ob_nav_overlay_destroy(overlay);
    ob_nav_close(level);
}

// Fires whatever event comes first, and swaps the asset at every step as if it had been rebaked.
static void tour_quest(File file) {
    ob_quest* quest;
    ob_quest_state* state;
    check(ob_quest_open(file.bytes, file.size, &options, &quest));
    check(ob_quest_state_create(quest, &state));
    const uint32_t events = ob_quest_count(quest, OB_QUEST_EVENTS);
    for (int turn = 0; turn < 100; ++turn) {
        uint32_t event = 0;
        while (event < events && !ob_quest_state_is_enabled(state, event)) ++event;
        if (event == events) break;
        check(ob_quest_state_fire(state, event));

        ob_quest_close(quest);
        check(ob_quest_open(file.bytes, file.size, &options, &quest));
        check(ob_quest_state_reload(state, quest, NULL));

        ob_quest_update update;
        while (ob_quest_state_poll(state, &update)) {
            if (update.standing == OB_QUEST_COMPLETED && update.element != 0)
                printf("quest: completed %s\n", ob_quest_id(quest, OB_QUEST_ELEMENTS, update.element));
        }
    }
    ob_quest_state_destroy(state);
    ob_quest_close(quest);
}

// Drives the first class of car for one lap, from the grid.
static void tour_race(File file) {
    const float frame = 1.0f / 60;
    ob_race* track;
    ob_race_driver* driver;
    ob_race_state car;
    check(ob_race_open(file.bytes, file.size, &options, &track));
    check(ob_race_grid_start(track, 0, 0, 1, &car));
    check(ob_race_driver_create(track, 0, &car, 1.0f, NULL, &driver));
    ob_race_progress progress = {0};
    bool on_road = true;
    for (int step = 0; step < 60 * 600 && progress.laps == 0; ++step) {
        ob_race_controls controls;
        check(ob_race_driver_update(driver, &car, frame, NULL, 0, &controls));
        // A game with physics of its own applies the controls there.
        check(ob_race_driver_step_car(driver, &controls, frame, &car));
        check(ob_race_driver_progress(driver, &progress));
        on_road = on_road && progress.clearance >= 0;
    }
    printf("race: %s drove %u lap %s the road\n", ob_race_id(track, OB_RACE_CARS, 0), (unsigned)progress.laps,
           on_road ? "on" : "off");
    ob_race_driver_destroy(driver);
    ob_race_close(track);
}

// Plays a game in which only the first rule wins fights, and watches its weight.
static void tour_rules(File file) {
    ob_rules* rules;
    ob_rules_learner* learner;
    ob_rules_script* script;
    check(ob_rules_open(file.bytes, file.size, &options, &rules));
    check(ob_rules_learner_create(rules, &learner));
    check(ob_rules_script_create(rules, &script));
    ob_random random = {1};
    const float facts[256] = {0};
    for (int encounter = 0; encounter < 50; ++encounter) {
        ob_rules_option option;
        check(ob_rules_learner_draw(learner, 0, &random, script));
        if (!ob_rules_script_next(script, facts, COUNT(facts), 0, &option)) continue;
        check(ob_rules_script_mark_executed(script, option.position));
        check(ob_rules_learner_update(learner, script, option.rule == 0 ? 1.0f : 0.0f));
    }
    uint32_t weight, count;
    ob_rules_learner_weights(learner, &weight, 1, &count);
    printf("rules: %s has learned a weight of %u\n", ob_rules_id(rules, OB_RULES_RULES, 0), (unsigned)weight);
    ob_rules_script_destroy(script);
    ob_rules_learner_destroy(learner);
    ob_rules_close(rules);
}

// Asks how to pot a ball, and plays that shot. A table has its own coordinates, in metres.
static void tour_shots(File file) {
    const ob_shots_layout layout = {2, {{{0.6, 0.9}}, {{0.3, 0.4}}}};
    const ob_shots_request request = {.ball = 1, .pocket = 0, .finish = {0.5, 1.2}};
    ob_shots* player;
    ob_shots_answer answer;
    ob_shots_outcome outcome;
    check(ob_shots_open(file.bytes, file.size, &options, &player));
    check(ob_shots_aim(player, &layout, &request, &answer));
    check(ob_shots_simulate(player, &layout, &answer.cue, &outcome));
    printf("shots: the ball %s\n", outcome.layout.balls[1].potted ? "drops" : "stays up");
    ob_shots_close(player);
}

// Follows the first source, and mixes it.
static void tour_sound(File file) {
    ob_sound* sound;
    ob_sound_scene_info scene;
    ob_sound_motion motion;
    check(ob_sound_open(file.bytes, file.size, &options, &sound));
    check(ob_sound_scene(sound, &scene));
    check(ob_sound_sample(sound, 0, 0.5, &motion));
    printf("sound: %s is at %.0f, %.0f, %.0f\n", ob_sound_id(sound, OB_SOUND_SOURCES, 0), motion.position.x,
           motion.position.y, motion.position.z);
    if (scene.sample_rate != 0) {
        ob_sound_mixer* mixer;
        float stereo[2 * 2048], left = 0, right = 0;
        check(ob_sound_mixer_create(sound, 0, &mixer));
        ob_sound_mixer_set_listener(mixer, &scene.listener);
        check(ob_sound_mixer_play(mixer, sound, 0, NULL, NULL));
        check(ob_sound_mixer_render(mixer, stereo, COUNT(stereo) / 2));
        for (size_t at = 0; at < COUNT(stereo); at += 2) {
            left += stereo[at] * stereo[at];
            right += stereo[at + 1] * stereo[at + 1];
        }
        printf("sound: louder on the %s\n", left > right ? "left" : "right");
        ob_sound_mixer_destroy(mixer);
    }
    ob_sound_close(sound);
}

static const struct {
    const char* extension;
    void (*tour)(File file);
} kinds[] = {
    {".obbehaviour", tour_behaviour}, {".obnav", tour_nav},     {".obquest", tour_quest},
    {".obrace", tour_race},           {".obrules", tour_rules}, {".obshots", tour_shots},
    {".obsound", tour_sound},
};

// malloc aligns the bytes well enough for them to be read in place.
static File read_file(const char* name) {
    FILE* stream = fopen(name, "rb");
    const long size = stream != NULL && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    const File file = {size < 0 ? NULL : malloc((size_t)size + 1), (size_t)size};
    if (file.bytes == NULL || fseek(stream, 0, SEEK_SET) != 0 ||
        fread(file.bytes, 1, file.size, stream) != file.size) {
        perror(name);
        exit(1);
    }
    fclose(stream);
    return file;
}

int main(int argc, char** argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: %s ASSET...\n", argv[0]);
        return 2;
    }
    // From here on, every position is in centimetres with Z up.
    check(ob_axes_of(OB_ENGINE_UNREAL, &options.axes));
    for (int index = 1; index < argc; ++index) {
        current_file = argv[index];
        const char* extension = strrchr(current_file, '.');
        size_t kind = 0;
        while (kind < COUNT(kinds) && (extension == NULL || strcmp(extension, kinds[kind].extension) != 0))
            ++kind;
        if (kind == COUNT(kinds)) check(OB_NOT_AN_ASSET);
        const File file = read_file(current_file);
        kinds[kind].tour(file);
        free(file.bytes);
    }
    return 0;
}
