# The words of English orders. Each entry is `meaning: [spellings]`; docs/orders.md explains how
# to add your own. Case, hyphens and apostrophes make no difference.

verbs:
  go:
    example: go to PLACE
    words: [go, goto, head, proceed, travel, navigate, come, return, report, make your way,
            find your way, get to, get over to, get back to, get yourself, take yourself, park,
            dock at, continue to, back to, approach, visit, meet, join, enter, you should be, you must be]
  drive: {example: drive to PLACE, words: [drive]}
  walk: {example: walk to PLACE, words: [walk, stroll, amble, march]}
  trot: {example: trot to PLACE, words: [trot, jog]}
  run: {example: run to PLACE, words: [run, sprint, dash, gallop, bound, race]}
  hurry: {example: hurry to PLACE, words: [hurry, rush, hasten]}
  creep: {example: creep to PLACE, words: [creep, crawl, sneak, tiptoe, inch]}
  advance: {example: advance N m, words: [advance]}
  back up: {example: back up N m, words: [back up, backup, back off, back, reverse, retreat]}
  step: {example: step left N m, words: [step, side step, sidestep, strafe, shuffle, crab, sidle, scoot]}
  circle: {example: circle TARGET, words: [circle, orbit]}
  turn: {example: turn left N degrees, words: [turn, rotate, pivot, swivel, yaw, make, turn yourself,
                                                rotate yourself, turn your body, rotate your body]}
  spin: {example: spin, words: [spin, twirl, pirouette]}
  face: {example: face TARGET, words: [face, turn to face, turn and face, rotate to face, orient]}
  patrol: {example: patrol PLACE and PLACE, words: [patrol, shuttle, loop, cycle, tour, alternate,
                                                    go between, walk between, move between, go back and forth,
                                                    walk back and forth, move back and forth, do laps]}
  follow: {example: follow ROBOT, words: [follow, trail, tail, shadow, accompany, go with, go after, keep up with,
                                          stay behind, keep behind, stay with]}
  wait: {example: wait N seconds, words: [wait, stay, remain, idle, rest, sleep, stand by for]}
  pause:
    example: pause for N seconds
    words: [pause, hold on, hang on, hold position, hold your position, hold still, stand still, stay still,
            keep still, stay put, wait up]
  carry on: {example: carry on, words: [carry on, continue, unpause]}
  close: {example: close TARGET, words: [close, shut, close off, shut off, block off, seal off, cordon off]}
  block: {example: close TARGET, words: [block]}
  avoid:
    example: stay out of ZONE
    words: [avoid, stay out of, keep out of, stay away from, keep away from, stay clear of, keep clear of,
            steer clear of, dont enter, do not enter, dont go into, do not go into, dont go in, do not go in,
            dont go through, do not go through]
  await opening: {example: wait until ZONE is open, words: [wait for the opening of]}
  stop avoiding: {example: stop avoiding ZONE, words: [stop avoiding, you may use, you may enter]}
  make way:
    example: get out of the way
    words: [make way, make room, give way, clear the way, get out of the way, move out of the way, out of the way,
            get out of my way, step out of the way]
  charge:
    example: charge
    words: [charge, recharge, charge up, charge yourself, recharge yourself, charge your battery,
            recharge your battery, top up your battery]
  open: {example: open TARGET, words: [open, reopen, re open, open up, unblock]}
  repeat: {example: "go to PLACE, then repeat that twice", words: [repeat, repeat that, repeat this, repeat it, do that, do it, do this, do so]}
  stop:
    example: stop
    words: [stop, halt, freeze, brake, whoa, emergency stop, e stop, estop, all stop, full stop,
            hold it, come to a stop, come to a halt, stop moving, stop walking, stop everything]
  resume: {example: resume, words: [resume, lift the stop, release the stop, clear the stop]}
  cancel:
    example: cancel
    words: [cancel, abort, never mind, forget it, forget that, cancel that, cancel it, cancel the order,
            cancel your order]
  forgo:
    example: cancel PLACE
    words: [dont go to, do not go to, no need to go to, dont bother going to, dont bother with]
  skip:
    example: skip this one
    words: [skip, skip it, skip this, skip that, skip this one, skip that one, skip this stop, skip this point,
            skip this step, skip this task, skip this order, skip ahead, skip to the next, skip to the next one,
            go on to the next one, move on to the next one]
  stop following: {example: stop following, words: [stop following]}
  stop patrolling: {example: stop patrolling, words: [stop patrolling, stop the patrol, end the patrol, cancel the patrol]}
  stop waiting: {example: stop waiting, words: [stop waiting]}
  cancel all: {example: cancel everything, words: [cancel all, cancel everything, cancel all orders, abort all]}
  speed up: {example: faster, words: [speed up, hurry up, accelerate, pick up the pace, increase speed,
                                      increase your speed]}
  slow down: {example: slower, words: [slow down, slow, ease off, ease up, decelerate, take it easy,
                                       reduce speed, reduce your speed, decrease speed]}
  stand: {example: stand up, words: [stand, get up, rise, get on your feet, get to your feet, get back up]}
  sit: {example: sit, words: [sit, take a seat, have a seat]}
  lie: {example: lie down, words: [lie, lay down, get down, lie flat]}
  hop: {example: hop, words: [hop, jump, leap, bounce, pronk]}
  climb: {example: climb onto TARGET, words: [climb, mount, ascend, get on, get onto, get up on, get up onto]}
  descend: {example: climb down, words: [descend, dismount, get off, get down from, get down off]}
  scan: {example: scan, words: [scan, survey, scan the area, scan the room, scan the surroundings, scan your surroundings,
                                scan the environment, scan the surrounding environment, look around, look round, look about, have a look around,
                                take a look around]}
  look: {example: look at TARGET, words: [look, watch, gaze, glance, observe, take a look,
                                          have a look, point the camera, point your camera, aim the camera,
                                          turn the camera, turn your camera, tilt the camera, pan the camera,
                                          turn your head, tilt your head, align the camera]}
  raise: {example: raise the left front leg, words: [raise, lift, hold up]}
  lower: {example: lower the left front leg, words: [lower, unlock]}
  get: {example: get the OBJECT, words: [get, collect, retrieve, obtain, load]}
  fetch: {example: fetch the OBJECT, words: [fetch]}
  pick up: {example: pick up the OBJECT, words: [pick, grab, grasp, grip, take, seize, hold, remove,
                                                 take hold of, get hold of]}
  put: {example: put the OBJECT on the TARGET, words: [put, place, set, lay, deposit, position, insert, stow, store]}
  put down: {example: put the OBJECT down, words: [drop, drop off, leave, unload, release, let go of]}
  await load:
    example: wait to be loaded with the OBJECT
    words: [wait to be loaded, wait to be given, wait until loaded, wait until you are loaded,
            wait until youre loaded, wait for loading, get loaded, receive, accept]
  await unload:
    example: wait to be unloaded
    words: [wait to be unloaded, wait until unloaded, wait until you are unloaded, wait until youre unloaded,
            wait for unloading, get unloaded]
  loaded:
    example: loaded
    words: [loaded, you are loaded, youre loaded, it is loaded, its loaded, all loaded, loading done,
            loading is done, loading complete, done loading, confirm loading, confirm loaded, is loaded,
            are loaded, has been loaded]
  unloaded:
    example: unloaded
    words: [unloaded, you are unloaded, youre unloaded, it is unloaded, its unloaded, all unloaded, unloading done,
            unloading is done, unloading complete, done unloading, confirm unloading, confirm unloaded,
            is unloaded, are unloaded, has been unloaded]
  stack: {example: stack the blocks, words: [stack, pile]}
  give: {example: give the OBJECT to ROBOT, words: [give, hand, pass]}
  convey: {example: convey the OBJECT to ROBOT, words: [convey, bring, carry, deliver, transport, transfer, haul]}
  move: {example: move the OBJECT to TARGET, words: [move, shift, relocate]}
  push: {example: push the OBJECT against the TARGET, words: [push, shove, slide, nudge]}
  pull: {example: pull the OBJECT N m, words: [pull, drag, tug, tow]}
  roll: {example: roll the OBJECT to TARGET, words: [roll]}
  fill: {example: fill the OBJECT with the blocks, words: [fill]}
  empty: {example: empty the OBJECT, words: [empty]}
  knock: {example: knock on the TARGET, words: [knock, tap, rap]}
  screw: {example: screw the OBJECT into the wall with the screwdriver, words: [screw, fasten, tighten]}
  use: {example: use the screwdriver to screw the OBJECT into the wall, words: [use]}
  reach: {example: reach for the TARGET, words: [reach, touch, reach out and touch, reach out]}
  wave: {example: wave, words: [wave, greet, give a wave]}
  achieve:
    example: the OBJECT should be on the TARGET
    words: [make sure, make sure that, ensure, ensure that, see that, see to it that, i want, i need,
            id like, i would like, we need, we want]

relations:
  to: [to, over to, up to, back to, down to, across to, out to, as far as, all the way to]
  towards: [toward, towards, in the direction of]
  via: [via, through, by way of, past, passing]
  at: [at, "@"]
  on: [on, onto, on to, upon, atop, on top of, onto the top of, on the top of, up onto, up on,
       to the top of]
  in: [in, into, in to, inside, inside of, within, to within]
  against: [against, up against]
  along: [along, alongside of, along the side of, parallel to]
  around: [around, round]
  from: [from, out of, off, off of, from inside, from in, from on, from off, from out of]
  away from: [away from]
  beside: [beside, next to, near, near to, close to, alongside, adjacent to, over by, to the side of]
  by: [by]
  left of: [left of, to the left of, on the left of, to the left side of, on the left side of]
  right of: [right of, to the right of, on the right of, to the right side of, on the right side of]
  in front of: [in front of, ahead of, to the front of]
  behind: [behind, in back of, at the back of, to the other side of, to the far side of, beyond]
  under: [under, underneath, below, beneath]
  over: [over, across]
  between: [between, among]
  with: [with, using, by means of, together with, with the help of]
  for: [for]
  of: [of]
  facing: [facing, heading, to face, and face, pointing, with heading, with a heading of,
           to a heading of, to heading, yaw, with yaw]

directions:
  forward: [forward, forwards, ahead, onward, onwards, straight on, straight ahead, fwd]
  backward: [backward, backwards, back, in reverse, rearward, rearwards]
  left: [left, leftward, leftwards, to the left, to your left, to left, on your left, towards the left,
         toward the left, towards your left, toward your left, to the left hand side, to your left hand side,
         over to the left, over to your left]
  right: [right, rightward, rightwards, to the right, to your right, to right, on your right, towards the right,
          toward the right, towards your right, toward your right, to the right hand side, to your right hand side,
          over to the right, over to your right]
  anticlockwise: [anticlockwise, anti clockwise, counterclockwise, counter clockwise, ccw]
  clockwise: [clockwise, cw]
  sideways: [sideways, aside, laterally, to the side]
  up: [up, upward, upwards]
  down: [down, downward, downwards]
  out: [out, away]
  east: [east, eastward, eastwards, to the east, due east, towards the east, toward the east]        # +x
  north: [north, northward, northwards, to the north, due north, towards the north, toward the north]  # +y
  west: [west, westward, westwards, to the west, due west, towards the west, toward the west]
  south: [south, southward, southwards, to the south, due south, towards the south, toward the south]
  north east: [north east, northeast, to the north east, to the northeast]
  north west: [north west, northwest, to the north west, to the northwest]
  south east: [south east, southeast, to the south east, to the southeast]
  south west: [south west, southwest, to the south west, to the southwest]

manners:
  gently: [gently, carefully, softly, delicately, cautiously, lightly, smoothly, with care]
  quickly: [quickly, quick, fast, rapidly, swiftly, briskly, speedily, at speed, in a hurry,
            as fast as you can, as fast as possible, as quickly as you can, as quickly as possible,
            at full speed, at top speed]
  slowly: [slowly, slow, at low speed, at a slow pace, leisurely]
  exactly: [exactly, precisely, accurately]
  slightly: [slightly, a bit, a little, a little bit, a touch, a tad, a moment, for a moment, for a bit]
  faster: [faster, quicker, more quickly]
  slower: [slower, more slowly]
  forever: [forever, for ever, endlessly, indefinitely, continuously, repeatedly, over and over,
            until i say stop, until told to stop, until further notice]
  until told: [until i tell you, until i tell you to go, until i tell you otherwise, until i say so, until i say go,
               until i call you, until told, until you are told, until youre told]
  keep: [keep, keep on]
  urgently: [urgently, urgent, immediately, right now, right away, straight away, at once, asap,
             as soon as possible, without delay, this instant, this minute, top priority, with top priority,
             its urgent, this is urgent]
  first: [first, firstly, first of all, with high priority, at high priority, high priority, as a priority]
  when free: [when you are free, when youre free, when you have time, when you get a chance, at low priority,
              with low priority, low priority]
  again: [again, once more, once again]
  in place: [in place, on the spot, where you are]
  back and forth: [back and forth, to and fro, up and down, in a loop]
  together: [together]
  greeting: [hello, hi, goodbye, bye]
  top: [from above, from the top, the top of]               # the face to grasp or to touch
  side: [from the side, the side of]
  bottom: [from below, from the bottom, from underneath, the bottom of]
  with both: [with both feet, with both front feet, with both hands, with both legs, with both front legs,
              with two hands]
  locked: [and hold it there, and keep it there, and lock it, and stay there]
  in the robot's frame: [in the robot frame, in the robot's frame, in your frame, in your own frame, in base link]
  in the limb's frame: [in the limb frame, in the limb's frame, in the leg frame, in the leg's frame]
  in the world: [in the world frame, in the world's frame, in the map frame]
  walking: [at a walk]
  trotting: [at a trot]
  running: [at a run]

adjectives:
  nearest: [nearest, closest, nearer, closer, nearby]
  farthest: [farthest, furthest, farther, further, most distant]
  largest: [largest, biggest, larger, bigger, large, big]
  smallest: [smallest, smaller, small, little, tiny]
  heaviest: [heaviest, heavier, heavy]
  lightest: [lightest, lighter]
  other: [other, remaining]
  open: [open, opened]
  closed: [closed, shut]

nouns:                     # a kind of thing, or a word in a name, and what else people call it
  block: [cube, brick]
  box: [bin, crate, container]
  table: [bench, workbench, desk]
  shelf: [shelves, rack]
  wrench: [spanner]
  screwdriver: [screw driver]
  screw: [bolt]
  ball: [sphere]
  lid: [cover]
  floor: [ground]
  place: [location, waypoint, spot]
  robot: [bot, dog]
  object: [thing, item, one]
  zone: [area]
  platform: [stage, step, stair]
  ramp: [slope, incline]
  stairs: [staircase, stairway]
  charger: [charging station, charging dock, charging point, docking station]
  toolbox: [tool box]
  tool: []
  door: []
  chair: []
  wall: []
  hammer: []
  pliers: []
  bottle: []
  cup: []
  part: []
  parcel: [package]

grammar:
  then: [then, and then, after that, and after that, afterwards, afterward, and afterwards, next up,
         finally, and finally, lastly, followed by, when done, when you are done, when youre done,
         once there, when you get there, when you arrive, ";", ".", "!", "?", ", next", ". next", "and next"]
  and: [and, ",", "&", also, ":", ">", "→"]
  while: [while, whilst, while you, while youre, while you are, as you, as youre, meanwhile,
          and meanwhile, and at the same time, and simultaneously]
  before: [before, before you]
  after: [after, after you, once you]
  should: [should be, must be, shall be, needs to be, need to be, has to be, have to be, ought to be,
           is to be, are to be, should end up, must end up, belongs, belong, goes, should go, must go]
  copula: [is, are, to be, be, ends up, youre]
  definite: [the, that, this, those, these, your, its, our, my]
  any: [a, an, any, some, one of, any of, another, either]
  all: [all, all of, every, each, each of, both, both of]
  it: [it, them, they, that one, him, her]
  self: [yourself, you, your back, your tray, your body]
  here: [here, there, me, us, where you started, where you were, the start, your starting point]
  title: [robot, point, position, location, place, coordinate, coordinates, waypoint, zone, spot,
          place called, place named, robot called, robot named, object]
  limb: [leg, legs, foot, paw, hand, arm, limb, gripper, foreleg, forefoot, forepaw]
  summons: [tell, ask, have, can, could, will, would]
  avoid: [avoid, keep out, stay out, stay away, keep away, block, bar, forbid]
  am: [am, a.m, a.m., in the morning]
  pm: [pm, p.m, p.m., in the afternoon, in the evening]
  couple: [a couple of, a couple, a pair of]
  roughly: [about, roughly, approximately, around, approx, "~"]
  anyone: [anyone, anybody, someone, somebody, any robot, one of you, whoever is free]
  everyone: [everyone, everybody, all, all robots, every robot, all of you, you all, fleet]
  negation: [dont, do not, not, never, no, avoid, avoiding, without, except, cant, cannot, wont, shouldnt,
             mustnt, neither, nor, instead, rather, but not, refrain, keep out, stay away, stay out, keep away]
  condition: [if, unless, or, until, till, when, whenever, maybe, perhaps, why, what, where, who, how, did]
  hesitation: [uh, uhh, uhhh, um, umm, ummm, uhm, er, erm, err, ah, ahh, eh, hm, hmm, mm hmm]
  opening: [robot, yes, yeah, yep, well, oh, good, great, perfect, cool, all right, next, lets see,
            you know, hello, good job, actually, sorry]
  hedge: [maybe, perhaps, probably, possibly, like, around, something like, i think, i guess, an additional,
          an extra, a further, another, id say, a distance of, an angle of]
  or so: [or so, or thereabouts, more or less, give or take]
  more: [more, extra, additional, further]                # between a number and its unit
  correction: [no, no wait, wait no, sorry, im sorry, i mean, i meant, actually, or rather, make that,
               make it, correction, excuse me, scratch that, oops]
  perform: [make, do, take, perform, execute]
  a turn: [turn, rotation, pivot]
  question: [what, whats, why, where, wheres, who, whos, whom, whose, which, how, hows, whens, when will,
             when did, when do, when does, when is, when are, when was, when were, when would, when can,
             is, isnt, are, arent, am, was, wasnt, were, werent, did, didnt, does, doesnt, has, hasnt, had,
             do you, do i, do we, have you, havent you, have i, have we, should you, should i, should we,
             shouldnt you, can i, will it, will you be, will you arrive, will you finish, will you make it,
             will you have, can you reach, could you reach, can you see, can you hear, tell me, let me know,
             explain, status, eta, battery, i wonder, i want to know]
  filler: [please, pls, plz, kindly, now, just,
           simply, could you, can you, would you, will you, would you mind, you should, you must,
           you need to, you can, i want you to, i need you to, id like you to, i would like you to,
           go ahead and, go and, try to, try and, lets, time to, start, start to, begin, begin to,
           hey, hi, ok, okay, alright, so, thanks, thank you, for me, for us, if you can, if you would,
           if you please, when you can, straight, directly, all the way, about, roughly, approximately,
           approx, "~", very, really, much, nice and, more, in turn, in that order, in order, right there,
           right here, for now, side, another, if you could, can we, could we, let us, we need to,
           i would like for you to, id like for you to, i need for you to, im going to need you to,
           im gonna need you to, from where you are, from your current position,
           from your current location]

units:
  metre: {of: length, scale: 1, words: [m, metre, metres, meter, meters, mtr, mtrs]}
  centimetre: {of: length, scale: 0.01, words: [cm, cms, centimetre, centimetres, centimeter, centimeters]}
  millimetre: {of: length, scale: 0.001, words: [mm, millimetre, millimetres, millimeter, millimeters]}
  kilometre: {of: length, scale: 1000, words: [km, kilometre, kilometres, kilometer, kilometers]}
  foot: {of: length, scale: 0.3048, words: [ft, foot, feet]}
  inch: {of: length, scale: 0.0254, words: [in, inch, inches]}
  yard: {of: length, scale: 0.9144, words: [yd, yds, yard, yards]}
  step: {of: length, scale: 0.2, words: [step, steps, pace, paces]}
  degree: {of: angle, scale: 0.017453292519943295, words: ["°", deg, degs, degree, degrees]}
  radian: {of: angle, scale: 1, words: [rad, rads, radian, radians]}
  turn: {of: angle, scale: 6.283185307179586, words: [turn, turns, full turn, full turns, circle, full circle,
                                                      revolution, revolutions, rotation, full rotation]}
  second: {of: time, scale: 1, words: [s, sec, secs, second, seconds]}
  millisecond: {of: time, scale: 0.001, words: [ms, millisecond, milliseconds]}
  minute: {of: time, scale: 60, words: [min, mins, minute, minutes]}
  hour: {of: time, scale: 3600, words: [h, hr, hrs, hour, hours]}
  metre per second:
    of: speed
    scale: 1
    words: [m/s, m/sec, mps, m per s, m per second, metre per second, metres per second, meter per second,
            meters per second, metres a second, meters a second]
  centimetre per second: {of: speed, scale: 0.01, words: [cm/s, cm per second]}
  kilometre per hour: {of: speed, scale: 0.2777777777777778, words: [km/h, kph, kmh]}
  mile per hour: {of: speed, scale: 0.44704, words: [mph]}
  time: {of: count, scale: 1, words: [time, times, x, "×", lap, laps, round, rounds, loop, loops, circuit,
                                      circuits, more time, more times]}

numbers: {zero: 0, one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9,
          ten: 10, eleven: 11, twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16,
          seventeen: 17, eighteen: 18, nineteen: 19, twenty: 20, thirty: 30, forty: 40, fifty: 50,
          sixty: 60, seventy: 70, eighty: 80, ninety: 90}

phrases:                   # a whole clause, and the order that it stands for
  faster: speed up
  quicker: speed up
  a bit faster: speed up a bit
  a little faster: speed up a bit
  hurry: speed up
  slower: slow down
  a bit slower: slow down a bit
  a little slower: slow down a bit
  not so fast: slow down
  dont move: stop
  do not move: stop
  wait: pause
  wait here: pause
  wait there: pause
  stay: pause
  stay here: pause
  stay there: pause
  stay where you are: pause
  hold: pause
  stand by: pause
  go on: carry on
  go ahead: carry on
  keep going: carry on
  proceed: carry on
  as you were: carry on
  again: repeat
  do a 180: turn around
  do a 360: spin
  do a full turn: spin
  face the other way: turn around
  about face: turn around
  about turn: turn around
  make a u turn: turn around
  do a u turn: turn around
  u turn: turn around
  let go: put it down
  go home: go to home
  move aside: make way
  stand aside: make way
  pull over: make way
  drop everything: cancel everything
  drop what youre doing: cancel
  back: go to where you were
  come back: go to where you were
  go back: go to where you were
  walk back: walk to where you were
  return: go to where you were
  align the nearest object to the camera: look at the nearest object

idioms:                    # words anywhere in an order, and those that they stand for
  one eighty: "180"
  two seventy: "270"
  three sixty: "360"
  a full three sixty: "360"
  make a left turn: turn left
  make a right turn: turn right
  take a left turn: turn left
  take a right turn: turn right
  make a left: turn left
  make a right: turn right
  take a left: turn left
  take a right: turn right
  but avoid: and avoid
  but stay out of: and avoid
  but keep out of: and avoid
  but stay away from: and avoid
  but keep away from: and avoid
  but not through: and avoid
  but dont go through: and avoid
  but do not go through: and avoid
  without entering: and avoid
  without going through: and avoid
  without crossing: and avoid
  stop avoiding: you may use
  avoiding: and avoid
  proceed to move: move
  proceed to turn: turn
  continue to move: keep moving
  continue to go: keep going
  continue to turn: keep turning
  move the robot: move
  turn the robot: turn
  rotate the robot: rotate

limits:                    # why an order is refused, and the words that show it. Only a refusal uses them
  a time is said as "at 14:30", "at 2 pm" or "in 10 minutes", and is within a day:
    [oclock, tomorrow, tonight, half past, quarter past, quarter to]
