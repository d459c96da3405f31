// A world system that advances Gazebo only as Quadrille's stage asks. It makes no decisions.
//
// It reports every moving body, in order of id, and waits for a packet of instructions, the last of
// which says how many physics steps to take before the next report. A report starts with the
// protocol's version. An empty one means that someone has paused Gazebo.

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>

#include <gz/plugin/Register.hh>
#include <gz/sim/SdfEntityCreator.hh>
#include <gz/sim/System.hh>
#include <sdf/Root.hh>

#include "body.hpp"
#include "channel.hpp"

namespace quadrille {

constexpr double kProtocolVersion = 1;
constexpr std::chrono::milliseconds kPausedPeriod(20);

// Works in PreUpdate alone, since Gazebo gives each PostUpdate system a thread to wake every step.
class Lockstep : public sim::System, public sim::ISystemConfigure, public sim::ISystemPreUpdate {
 public:
  void Configure(const sim::Entity &world, const std::shared_ptr<const sdf::Element> &settings,
                 Ecm &ecm, sim::EventManager &events) override {
    world_ = world;
    creator_ = std::make_unique<sim::SdfEntityCreator>(ecm, events);
    OrExit([&] {
      channel_.Connect(settings->Get<std::string>("socket"),
                       std::chrono::duration<double>(settings->Get<double>("patience")));
    });
  }

  void PreUpdate(const sim::UpdateInfo &info, Ecm &ecm) override {
    OrExit([&] {
      if (info.paused) {
        channel_.Send({});
        std::this_thread::sleep_for(kPausedPeriod);
        return;
      }
      for (auto &[id, body] : bodies_) body.AfterStep(ecm);
      while (steps_left_ <= 0) Exchange(ecm);
      for (auto &[id, body] : bodies_) body.BeforeStep(ecm);
      --steps_left_;
    });
  }

 private:
  // Without its stage Gazebo has nothing to do, and nothing to save.
  template <typename Action>
  static void OrExit(Action action) {
    try {
      action();
    } catch (const StageGone &) {
      std::_Exit(EXIT_SUCCESS);
    } catch (const std::exception &error) {
      std::cerr << "quadrille_gazebo: " << error.what() << std::endl;
      std::_Exit(EXIT_FAILURE);
    }
  }

  void Exchange(Ecm &ecm) {
    report_.assign(1, kProtocolVersion);
    for (const auto &[id, body] : bodies_) body.Report(ecm, report_);
    channel_.Send(report_);
    for (auto packet = channel_.Receive(); !packet.empty();) Obey(Instruction(packet), ecm);
  }

  void Obey(const Instruction &order, Ecm &ecm) {
    if (order.verb == Instruction::kStep) {
      steps_left_ = std::lround(order.Numbers(1)[0]);
      return;
    }
    if (order.verb == Instruction::kAdd) return Add(order, ecm);
    auto &body = bodies_.at(order.body);
    switch (order.verb) {
      case Instruction::kRemove:
        body.Detach(ecm);
        creator_->RequestRemoveEntity(body.Entity());
        bodies_.erase(order.body);
        return;
      case Instruction::kSetState:
        return body.SetState(ecm, order.Numbers(Body::kRootNumbers + 2 * body.Joints()));
      case Instruction::kServo:
        return body.SetCommand(order.Numbers(5 * body.Joints()));
      case Instruction::kPush: {
        const auto &n = order.Numbers(4);
        return body.Push({n[0], n[1], n[2]}, std::lround(n[3]));
      }
      case Instruction::kGrasp:
        return body.AttachTo(ecm, bodies_.at(std::lround(order.Numbers(1)[0])), order.text);
      case Instruction::kRelease:
        return body.Detach(ecm);
      default:
        throw std::runtime_error("unknown instruction");
    }
  }

  // The text has a line for each driven joint's name, an empty line, and the model's SDF or URDF.
  void Add(const Instruction &order, Ecm &ecm) {
    std::istringstream text(order.text);
    std::vector<std::string> joints;
    for (std::string name; std::getline(text, name) && !name.empty();) joints.push_back(name);
    sdf::Root root;
    const auto errors = root.LoadSdfString(order.text.substr(text.tellg()));
    if (!errors.empty()) throw std::runtime_error(errors.front().Message());
    if (!root.Model()) throw std::runtime_error("the description holds no model");
    const auto entity = creator_->CreateEntities(root.Model());
    creator_->SetParent(entity, world_);
    bodies_.try_emplace(order.body, ecm, entity, *root.Model(), joints);
  }

  sim::Entity world_ = sim::kNullEntity;
  std::unique_ptr<sim::SdfEntityCreator> creator_;
  Channel channel_;
  std::map<uint32_t, Body> bodies_;
  std::vector<double> report_;
  long steps_left_ = 0;
};

}  // namespace quadrille

GZ_ADD_PLUGIN(quadrille::Lockstep, gz::sim::System, gz::sim::ISystemConfigure,
              gz::sim::ISystemPreUpdate)
