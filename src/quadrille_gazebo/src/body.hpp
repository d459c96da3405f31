// One model that the stage has put into the world: a robot, an object or a piece of wall.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <gz/sim/EntityComponentManager.hh>
#include <gz/sim/components/AngularVelocity.hh>
#include <gz/sim/components/AngularVelocityCmd.hh>
#include <gz/sim/components/DetachableJoint.hh>
#include <gz/sim/components/JointForceCmd.hh>
#include <gz/sim/components/JointPosition.hh>
#include <gz/sim/components/JointPositionReset.hh>
#include <gz/sim/components/JointVelocity.hh>
#include <gz/sim/components/JointVelocityReset.hh>
#include <gz/sim/components/LinearVelocity.hh>
#include <gz/sim/components/LinearVelocityCmd.hh>
#include <gz/sim/components/Pose.hh>
#include <gz/sim/Link.hh>
#include <gz/sim/Model.hh>
#include <sdf/Joint.hh>
#include <sdf/JointAxis.hh>
#include <sdf/Model.hh>

namespace quadrille {

namespace sim = gz::sim;
namespace components = gz::sim::components;
using Ecm = sim::EntityComponentManager;

class Body {
 public:
  static constexpr size_t kRootNumbers = 13;  // position, quaternion xyzw, both velocities

  Body(Ecm &ecm, sim::Entity entity, const sdf::Model &model, const std::vector<std::string> &joints)
      : model_(entity), root_(model_.CanonicalLink(ecm)), moves_(!model.Static()) {
    if (moves_) root_.EnableVelocityChecks(ecm);
    for (const auto &name : joints) {
      const auto *joint = model.JointByName(name);
      if (!joint || !joint->Axis()) throw std::runtime_error("no moving joint called " + name);
      servos_.push_back({model_.JointByName(ecm, name), joint->Axis()->Effort()});
      ecm.CreateComponent(servos_.back().joint, components::JointPosition({0.0}));
      ecm.CreateComponent(servos_.back().joint, components::JointVelocity({0.0}));
      ecm.CreateComponent(servos_.back().joint, components::JointForceCmd({0.0}));
    }
  }

  sim::Entity Entity() const { return model_.Entity(); }
  size_t Joints() const { return servos_.size(); }

  // The root's numbers in the world frame, then every joint's position, then every velocity.
  void SetState(Ecm &ecm, const std::vector<double> &n) {
    const gz::math::Pose3d pose({n[0], n[1], n[2]}, {n[6], n[3], n[4], n[5]});
    model_.SetWorldPoseCmd(ecm, pose);
    // Physics turns the velocity commands by this component, which it has not yet updated.
    ecm.SetComponentData<components::Pose>(Entity(), pose);
    ecm.SetComponentData<components::LinearVelocityCmd>(
        Entity(), pose.Rot().RotateVectorReverse({n[7], n[8], n[9]}));
    ecm.SetComponentData<components::AngularVelocityCmd>(
        Entity(), pose.Rot().RotateVectorReverse({n[10], n[11], n[12]}));
    velocity_commanded_ = true;
    for (size_t i = 0; i < Joints(); ++i) {
      const std::vector<double> position{n[kRootNumbers + i]};
      const std::vector<double> velocity{n[kRootNumbers + Joints() + i]};
      ecm.SetComponentData<components::JointPositionReset>(servos_[i].joint, position);
      ecm.SetComponentData<components::JointPosition>(servos_[i].joint, position);
      ecm.SetComponentData<components::JointVelocityReset>(servos_[i].joint, velocity);
      ecm.SetComponentData<components::JointVelocity>(servos_[i].joint, velocity);
    }
  }

  // Rows of position, velocity, torque, stiffness and damping, with a column for each joint.
  void SetCommand(const std::vector<double> &n) {
    for (size_t i = 0, row = Joints(); i < row; ++i) {
      servos_[i].command = {n[i], n[row + i], n[2 * row + i], n[3 * row + i], n[4 * row + i]};
    }
  }

  // A force at the root's centre of mass, in the world frame.
  void Push(const gz::math::Vector3d &force, int steps) { pushes_.push_back({force, steps}); }

  // Welds this body, as it now lies, to a link of `holder`.
  void AttachTo(Ecm &ecm, const Body &holder, const std::string &link) {
    const auto parent = holder.model_.LinkByName(ecm, link);
    if (parent == sim::kNullEntity) throw std::runtime_error("no link called " + link);
    if (grasp_ != sim::kNullEntity) throw std::runtime_error("the body is already held");
    grasp_ = ecm.CreateEntity();
    ecm.CreateComponent(grasp_, components::DetachableJoint({parent, root_.Entity(), "fixed"}));
  }

  void Detach(Ecm &ecm) {
    if (grasp_ != sim::kNullEntity) ecm.RequestRemoveEntity(grasp_);
    grasp_ = sim::kNullEntity;
  }

  void BeforeStep(Ecm &ecm) {
    for (auto &servo : servos_) {
      const auto &command = servo.command;
      const double torque =
          command.torque +
          command.stiffness * (command.position - Scalar<components::JointPosition>(ecm, servo)) +
          command.damping * (command.velocity - Scalar<components::JointVelocity>(ecm, servo));
      servo.effort = servo.limit < 0 ? torque : std::clamp(torque, -servo.limit, servo.limit);
      servo.last_position = Scalar<components::JointPosition>(ecm, servo);
      Scalar<components::JointForceCmd>(ecm, servo) = servo.effort;
    }
    for (auto &push : pushes_) {
      root_.AddWorldForce(ecm, push.force);
      --push.steps;
    }
    const auto spent = [](const Shove &push) { return push.steps <= 0; };
    pushes_.erase(std::remove_if(pushes_.begin(), pushes_.end(), spent), pushes_.end());
  }

  void AfterStep(Ecm &ecm) {
    if (velocity_commanded_) {  // left in place, the commands would pin the body
      ecm.RemoveComponent<components::LinearVelocityCmd>(Entity());
      ecm.RemoveComponent<components::AngularVelocityCmd>(Entity());
      velocity_commanded_ = false;
    }
    for (const auto &servo : servos_) {
      const double turn = Scalar<components::JointPosition>(ecm, servo) - servo.last_position;
      work_ += std::max(0.0, servo.effort * turn);
    }
  }

  // What SetState takes, then every joint's effort, then the positive work done so far.
  // A static body reports nothing.
  void Report(Ecm &ecm, std::vector<double> &out) const {
    if (!moves_) return;
    const auto &pose = ecm.Component<components::Pose>(Entity())->Data();
    const auto &turn = pose.Rot();
    const auto linear = root_.WorldLinearVelocity(ecm).value();
    const auto angular = root_.WorldAngularVelocity(ecm).value();
    out.insert(out.end(), {pose.X(), pose.Y(), pose.Z(), turn.X(), turn.Y(), turn.Z(), turn.W(),
                           linear.X(), linear.Y(), linear.Z(), angular.X(), angular.Y(), angular.Z()});
    for (const auto &servo : servos_) out.push_back(Scalar<components::JointPosition>(ecm, servo));
    for (const auto &servo : servos_) out.push_back(Scalar<components::JointVelocity>(ecm, servo));
    for (const auto &servo : servos_) out.push_back(servo.effort);
    out.push_back(work_);
  }

 private:
  struct Command {
    double position = 0, velocity = 0, torque = 0, stiffness = 0, damping = 0;
  };
  struct Servo {
    sim::Entity joint;
    double limit;  // N m; negative where the model gives none
    Command command{};
    double effort = 0, last_position = 0;
  };
  struct Shove {
    gz::math::Vector3d force;
    int steps;
  };

  template <typename Component>
  static double &Scalar(Ecm &ecm, const Servo &servo) {
    return ecm.Component<Component>(servo.joint)->Data().at(0);
  }

  sim::Model model_;
  sim::Link root_;
  bool moves_;
  bool velocity_commanded_ = false;
  sim::Entity grasp_ = sim::kNullEntity;
  double work_ = 0;  // J
  std::vector<Servo> servos_;
  std::vector<Shove> pushes_;
};

}  // namespace quadrille
