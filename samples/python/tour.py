#!/usr/bin/env python3
"""A tour of the C API through ctypes. It does what ../c/tour.c does.

usage: tour.py path/to/libovenbird.so ASSET...
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from ctypes import (CDLL, CFUNCTYPE, POINTER, Structure, byref, c_bool, c_char_p, c_double, c_float, c_int32,
                    c_size_t, c_uint32, c_uint64, c_void_p)
from pathlib import Path

ENGINE_UNREAL = 2
SHAPE_LABEL = 2
BEHAVIOUR_ACTIONS, PHASE_START, SUCCESS, RUNNING = 1, 0, 0, 2
NAV_GATES, NAV_NODES, NAV_OFF_MESH = 2, 4, 2
QUEST_ELEMENTS, QUEST_EVENTS, QUEST_COMPLETED = 0, 1, 4
RACE_CARS = 0
RULES_RULES = 3
SOUND_SOURCES = 0


class Vec3(Structure):
    _fields_ = [("x", c_float), ("y", c_float), ("z", c_float)]


class Axes(Structure):
    _fields_ = [("right", Vec3), ("up", Vec3), ("forward", Vec3), ("units_per_metre", c_float)]


class Options(Structure):
    _fields_ = [("allocator", c_void_p * 3), ("axes", Axes), ("copy_bytes", c_bool)]


class Shape(Structure):
    _fields_ = [("kind", c_int32), ("points", Vec3 * 3), ("colour", c_uint32), ("text", c_char_p)]


ShapeCallback = CFUNCTYPE(None, c_void_p, POINTER(Shape))


class Draw(Structure):
    _fields_ = [("shape", ShapeCallback), ("user", c_void_p)]


class Call(Structure):
    _fields_ = [("agent", c_uint32), ("action", c_uint32), ("node", c_uint32), ("phase", c_int32),
                ("seconds", c_float), ("argument_count", c_uint32), ("arguments", POINTER(c_float)),
                ("keys", POINTER(c_uint32))]


ActCallback = CFUNCTYPE(c_int32, c_void_p, POINTER(Call))


class PopulationOptions(Structure):
    _fields_ = [("act", ActCallback), ("offers", c_void_p), ("visit", c_void_p), ("user", c_void_p),
                ("limits", c_uint32 * 7), ("seed", c_uint64)]


class Location(Structure):
    _fields_ = [("position", Vec3), ("tile", c_uint32), ("polygon", c_uint32)]


class PathOptions(Structure):
    _fields_ = [("overlay", c_void_p), ("exact", c_bool), ("no_partial", c_bool)]


class PathPoint(Structure):
    _fields_ = [("at", Location), ("link", c_uint32)]


class PathResult(Structure):
    _fields_ = [("status", c_int32), ("point_count", c_uint32), ("length", c_float), ("cost", c_float)]


class CrowdOptions(Structure):
    _fields_ = [("overlay", c_void_p), ("capacity", c_uint32), ("search_budget", c_uint32),
                ("snap", c_float * 2)]


class AgentOptions(Structure):
    _fields_ = [("overlay", c_void_p), ("radius", c_float), ("max_speed", c_float),
                ("max_acceleration", c_float), ("gate_stand_off", c_float), ("patience", c_float),
                ("link_speed", c_float), ("turning_radius", c_float), ("waits_at_gates", c_bool),
                ("firm", c_bool)]


class AgentInfo(Structure):
    _fields_ = [("id", c_uint64), ("other", c_uint64), ("index", c_uint32), ("location", Location),
                ("velocity", Vec3), ("forward", Vec3), ("target", Vec3), ("link_exit", Vec3),
                ("radius", c_float), ("remaining", c_float), ("state", c_int32), ("reason", c_int32),
                ("gate", c_uint32), ("link", c_uint32), ("node", c_uint32), ("is_obstacle", c_bool)]


class Heard(Structure):
    _fields_ = [("loudness", c_float), ("distance", c_float), ("source", Vec3)]


class QuestUpdate(Structure):
    _fields_ = [("element", c_uint32), ("standing", c_int32), ("count", c_uint32)]


class CarState(Structure):
    _fields_ = [("position", Vec3), ("velocity", Vec3), ("forward", Vec3), ("yaw_rate", c_float)]


class CarControls(Structure):
    _fields_ = [("steer", c_float), ("throttle", c_float), ("brake", c_float), ("reverse", c_bool)]


class RaceProgress(Structure):
    _fields_ = [("travelled", c_double), ("distance", c_float), ("offset", c_float), ("clearance", c_float),
                ("laps", c_uint32), ("in_pit_lane", c_bool)]


class RulesOption(Structure):
    _fields_ = [("arguments", POINTER(c_float)), ("argument_count", c_uint32), ("position", c_uint32),
                ("rule", c_uint32), ("action", c_uint32)]


class Ball(Structure):
    _fields_ = [("x", c_double), ("y", c_double), ("potted", c_bool), ("pocket", c_uint32)]


class Layout(Structure):
    _fields_ = [("count", c_uint32), ("balls", Ball * 22)]


class Cue(Structure):
    _fields_ = [("aim", c_double), ("speed", c_double), ("side", c_double), ("top", c_double)]


class ShotRequest(Structure):
    _fields_ = [("ball", c_uint32), ("pocket", c_uint32), ("finish", c_double * 2), ("simulations", c_uint32),
                ("raw", c_bool)]


class ShotAnswer(Structure):
    _fields_ = [("status", c_int32), ("in_domain", c_bool), ("cue", Cue), ("finish", c_double * 2)]


class ShotOutcome(Structure):
    _fields_ = [("layout", Layout), ("potted", c_uint32), ("jawed", c_uint32), ("banked", c_uint32),
                ("first_hit", c_uint32), ("duration", c_double)]


class Listener(Structure):
    _fields_ = [("position", Vec3), ("velocity", Vec3), ("forward", Vec3), ("up", Vec3)]


class SoundScene(Structure):
    _fields_ = [("credit", c_char_p), ("length", c_double), ("listener", Listener),
                ("speed_of_sound", c_float), ("sample_rate", c_uint32)]


class SoundMotion(Structure):
    _fields_ = [("position", Vec3), ("velocity", Vec3), ("jumps", c_uint32)]


class OvenbirdError(Exception):
    pass


class Library:
    """Calls functions by their name after "ob_", with one method for each type of result."""

    def __init__(self, path: str) -> None:
        self.dll = CDLL(path)
        # The library copies each asset, so Python may drop its own bytes.
        self.options = Options(copy_bytes=True)
        self.call("axes_of", ENGINE_UNREAL, byref(self.options.axes))

    def _invoke(self, result: type | None, name: str, arguments: tuple[object, ...]) -> object:
        function = self.dll["ob_" + name]
        function.restype = result
        return function(*arguments)

    def call(self, name: str, *arguments: object) -> None:
        status = self._invoke(c_int32, name, arguments)
        if status != 0:
            raise OvenbirdError(self.text("describe", status))

    def do(self, name: str, *arguments: object) -> None:
        self._invoke(None, name, arguments)

    def ask(self, name: str, *arguments: object) -> bool:
        return bool(self._invoke(c_bool, name, arguments))

    def number(self, name: str, *arguments: object) -> int:
        value = self._invoke(c_uint32, name, arguments)
        assert isinstance(value, int)
        return value

    def text(self, name: str, *arguments: object) -> str:
        value = self._invoke(c_char_p, name, arguments)
        assert isinstance(value, bytes)
        return value.decode()

    @contextmanager
    def _handle(self, begin: str, end: str, *arguments: object) -> Iterator[c_void_p]:
        handle = c_void_p()
        self.call(begin, *arguments, byref(handle))
        try:
            yield handle
        finally:
            self.do(end, handle)

    def open(self, kind: str, data: bytes) -> AbstractContextManager[c_void_p]:
        return self._handle(f"{kind}_open", f"{kind}_close", data, c_size_t(len(data)), byref(self.options))

    def create(self, name: str, *arguments: object) -> AbstractContextManager[c_void_p]:
        return self._handle(f"{name}_create", f"{name}_destroy", *arguments)


def draw_shape(kind: str, shape: Shape) -> None:
    """A game would hand the lines and triangles to its renderer."""
    if shape.kind == SHAPE_LABEL:
        print(f"{kind}: drew {shape.text.decode()}")


def tour_behaviour(ob: Library, data: bytes) -> None:
    """Lets one agent of the first behaviour decide what to do. Every action takes two ticks."""
    with ob.open("behaviour", data) as asset:
        def act(call: Call) -> int:
            if call.phase != PHASE_START:
                return SUCCESS
            print("behaviour: starts", ob.text("behaviour_id", asset, BEHAVIOUR_ACTIONS, call.action))
            return RUNNING

        # The callback must outlive the population.
        setup = PopulationOptions(ActCallback(lambda user, call: act(call.contents)))
        with ob.create("population", asset, byref(setup)) as population:
            ob.call("population_add", population, 0, 0, byref(c_uint32()))
            for _ in range(3):
                ob.do("population_tick", population, c_float(0.1))


def tour_crowd(ob: Library, level: c_void_p, overlay: c_void_p, start: Location, goal: Location) -> None:
    """Sends an agent from one place to the other, while someone who stays behind listens for it."""
    with ob.create("crowd", level, 0, byref(CrowdOptions(overlay))) as crowd:
        agent, info = c_uint64(), AgentInfo()
        ob.call("crowd_add", crowd, start.position, byref(AgentOptions(link_speed=200)), byref(agent))
        ob.call("crowd_move_to", crowd, agent, goal.position, None)
        ob.call("crowd_update", crowd, c_float(1))
        ob.call("crowd_agent", crowd, agent, byref(info))
        with ob.create("senses", level, 0, None) as senses:
            heard = Heard()
            ob.call("senses_hear", senses, byref(start), info.location.position, c_float(1000), byref(heard))
            print("senses: the steps are", "heard" if heard.loudness > 0 else "not heard")
        for _ in range(600):
            ob.call("crowd_update", crowd, c_float(0.1))
        ob.call("crowd_agent", crowd, agent, byref(info))
        print("crowd:", ob.text("crowd_state_name", info.state))


def tour_nav(ob: Library, data: bytes) -> None:
    """Opens every gate, and walks from the level's first node to its last."""
    with (ob.open("nav", data) as level, ob.create("nav_overlay", level) as overlay,
          ob.create("nav_query", level, 0, 0) as query):
        for gate in range(ob.number("nav_count", level, NAV_GATES)):
            ob.call("nav_overlay_set_gate_open", overlay, gate, True)
        last = ob.number("nav_count", level, NAV_NODES) - 1
        if last >= 0:
            start, goal, points, path = Location(), Location(), (PathPoint * 256)(), PathResult()
            ob.call("nav_node_location", level, 0, 0, byref(start))
            ob.call("nav_node_location", level, 0, last, byref(goal))
            ob.call("nav_query_find_path", query, byref(start), byref(goal), byref(PathOptions(overlay)),
                    points, len(points), byref(path))
            names = [ob.text("nav_id", level, NAV_NODES, node) for node in (0, last)]
            print(f"nav: {names[0]} to {names[1]} is {path.length:.0f} cm")
            if path.status != NAV_OFF_MESH:
                tour_crowd(ob, level, overlay, start, goal)
        draw = Draw(ShapeCallback(lambda user, shape: draw_shape("nav", shape.contents)))
        ob.call("nav_draw", level, 0, overlay, 0, byref(draw))


def tour_quest(ob: Library, data: bytes) -> None:
    """Fires whatever event comes first, and swaps the asset at every step as if it had been rebaked."""
    with ob.open("quest", data) as quest, ob.create("quest_state", quest) as state:
        events = range(ob.number("quest_count", quest, QUEST_EVENTS))
        for _ in range(100):
            enabled = [event for event in events if ob.ask("quest_state_is_enabled", state, event)]
            if not enabled:
                break
            ob.call("quest_state_fire", state, enabled[0])
            with ob.open("quest", data) as rebaked:
                ob.call("quest_state_reload", state, rebaked, None)
                update = QuestUpdate()
                while ob.ask("quest_state_poll", state, byref(update)):
                    if update.standing == QUEST_COMPLETED and update.element != 0:
                        name = ob.text("quest_id", rebaked, QUEST_ELEMENTS, update.element)
                        print("quest: completed", name)


def tour_race(ob: Library, data: bytes) -> None:
    """Drives the first class of car for one lap, from the grid."""
    frame, car, controls, progress = c_float(1 / 60), CarState(), CarControls(), RaceProgress()
    with ob.open("race", data) as track:
        ob.call("race_grid_start", track, 0, 0, 1, byref(car))
        on_road = True
        with ob.create("race_driver", track, 0, byref(car), c_float(1), None) as driver:
            for _ in range(60 * 600):
                ob.call("race_driver_update", driver, byref(car), frame, None, 0, byref(controls))
                ob.call("race_driver_step_car", driver, byref(controls), frame, byref(car))
                ob.call("race_driver_progress", driver, byref(progress))
                on_road = on_road and progress.clearance >= 0
                if progress.laps > 0:
                    break
        name = ob.text("race_id", track, RACE_CARS, 0)
        print(f"race: {name} drove {progress.laps} lap {'on' if on_road else 'off'} the road")


def tour_rules(ob: Library, data: bytes) -> None:
    """Plays a game in which only the first rule wins fights, and watches its weight."""
    with (ob.open("rules", data) as rules, ob.create("rules_learner", rules) as learner,
          ob.create("rules_script", rules) as script):
        random, facts, option = c_uint64(1), (c_float * 256)(), RulesOption()
        for _ in range(50):
            ob.call("rules_learner_draw", learner, 0, byref(random), script)
            if ob.ask("rules_script_next", script, facts, len(facts), 0, byref(option)):
                ob.call("rules_script_mark_executed", script, option.position)
                ob.call("rules_learner_update", learner, script, c_float(option.rule == 0))
        weights = (c_uint32 * ob.number("rules_count", rules, RULES_RULES))()
        ob.call("rules_learner_weights", learner, weights, len(weights), byref(c_uint32()))
        print(f"rules: {ob.text('rules_id', rules, RULES_RULES, 0)} has learned a weight of {weights[0]}")


def tour_shots(ob: Library, data: bytes) -> None:
    """Asks how to pot a ball, and plays that shot. A table has its own coordinates, in metres."""
    layout, request = Layout(2, ((0.6, 0.9), (0.3, 0.4))), ShotRequest(ball=1, pocket=0, finish=(0.5, 1.2))
    answer, outcome = ShotAnswer(), ShotOutcome()
    with ob.open("shots", data) as player:
        ob.call("shots_aim", player, byref(layout), byref(request), byref(answer))
        ob.call("shots_simulate", player, byref(layout), byref(answer.cue), byref(outcome))
    print("shots: the ball", "drops" if outcome.layout.balls[1].potted else "stays up")


def tour_sound(ob: Library, data: bytes) -> None:
    """Follows the first source, and mixes it."""
    with ob.open("sound", data) as sound:
        scene, motion = SoundScene(), SoundMotion()
        ob.call("sound_scene", sound, byref(scene))
        ob.call("sound_sample", sound, 0, c_double(0.5), byref(motion))
        name, at = ob.text("sound_id", sound, SOUND_SOURCES, 0), motion.position
        print(f"sound: {name} is at {at.x:.0f}, {at.y:.0f}, {at.z:.0f}")
        if scene.sample_rate == 0:
            return
        with ob.create("sound_mixer", sound, 0) as mixer:
            stereo = (c_float * 4096)()
            ob.do("sound_mixer_set_listener", mixer, byref(scene.listener))
            ob.call("sound_mixer_play", mixer, sound, 0, None, None)
            ob.call("sound_mixer_render", mixer, stereo, c_size_t(len(stereo) // 2))
            left, right = (sum(sample**2 for sample in stereo[ear::2]) for ear in (0, 1))
            print("sound: louder on the", "left" if left > right else "right")


TOURS: dict[str, Callable[[Library, bytes], None]] = {
    ".obbehaviour": tour_behaviour,
    ".obnav": tour_nav,
    ".obquest": tour_quest,
    ".obrace": tour_race,
    ".obrules": tour_rules,
    ".obshots": tour_shots,
    ".obsound": tour_sound,
}


def main(arguments: list[str]) -> int:
    if len(arguments) < 2:
        print("usage: tour.py path/to/libovenbird.so ASSET...", file=sys.stderr)
        return 2
    ob = Library(arguments[0])
    for file in map(Path, arguments[1:]):
        try:
            if file.suffix not in TOURS:
                raise OvenbirdError("this is not an Ovenbird asset")
            TOURS[file.suffix](ob, file.read_bytes())
        except (OSError, OvenbirdError) as error:
            print(f"{file}: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
