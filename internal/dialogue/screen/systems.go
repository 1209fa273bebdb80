package screen

import (
	"fmt"

	"github.com/branchwise/branchwise/internal/dialogue/answer"
	"github.com/branchwise/branchwise/internal/vcsconfig"
)

func (p Presenter) checkoutView(c Screen) View {
	return View{
		Question: fmt.Sprintf("**This folder looks like a %s checkout.** Is that right?", p.Hint.Title()),
		Options: []Option{
			stores("confirm", "Yes, that's right", answer.ForSystem(p.Hint, p.seenOn(c))),
			leads("other", "No, we use something else", c.Forward(Systems)),
		},
	}
}

func (Presenter) systemsView(c Screen) View {
	company, hosted := c.Forward(Menu), c.Forward(Menu)
	company.Company, hosted.Hosted = true, true
	return View{Question: "**How does this project keep track of its changes?**", Options: []Option{
		leads("hosted-git", "With hosted Git", hosted).hinted("GitHub, GitLab, Bitbucket or the like"),
		leads("company-git", "With Git on a company server", company),
		leads("other-system", "With another system", c.Forward(OtherSystem)).
			hinted("Subversion, Perforce, Mercurial, TFS or other"),
		leads("no-system", "It doesn't", c.Forward(Prototype)).hinted("no version control"),
		leads("system-custom", "None of these", c.Forward(DescribeSystem)).
			hinted("describe your set-up in your own words"),
	}}
}

func (p Presenter) otherSystemView(c Screen) View {
	v := View{Question: "**Which system is it?**"}
	systems := []vcsconfig.System{vcsconfig.Subversion, vcsconfig.Perforce, vcsconfig.Mercurial, vcsconfig.TFS}
	for _, system := range systems {
		v.Options = append(v.Options,
			stores("system-"+string(system), system.Title(), answer.ForSystem(system, p.seenOn(c))))
	}
	v.Options = append(v.Options,
		leads("system-custom", "None of these", c.Forward(DescribeSystem)).hinted("name it in your own words"))
	return v
}

func (p Presenter) prototypeView(c Screen) View {
	none := answer.ForSystem(vcsconfig.NoSystem, p.seenOn(c))
	return View{
		Question: "**Is this a prototype?**",
		Lines:    []string{"Either way, agents will hand you dated, self-contained files."},
		Options: []Option{
			stores("prototype", "Yes, a prototype or a one-off", none.WithNote(vcsconfig.PrototypeNote)),
			stores("lasting", "No, it is meant to last", none.WithNote(vcsconfig.LastingNote)),
			leads("system-custom", "Neither", c.Forward(DescribeSystem)).hinted("describe it in your own words"),
		},
	}
}
